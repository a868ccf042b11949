/** The client process: workers that send paced traffic and keep a journal of it. */
@NullMarked
package dev.heatsink.faults.client;

import org.jspecify.annotations.NullMarked;
