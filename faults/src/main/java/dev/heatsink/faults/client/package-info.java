/**
 * The client process. Start at {@code ClientMain}, which runs several kinds of {@code Worker}. Each
 * sends paced traffic and keeps a journal of it.
 */
@NullMarked
package dev.heatsink.faults.client;

import org.jspecify.annotations.NullMarked;
