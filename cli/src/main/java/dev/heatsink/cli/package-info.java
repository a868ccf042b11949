/**
 * The heatsink command. Start at {@code Main}, which lists a class for each subcommand. Most ask a
 * node through {@code AdminClient} and print through {@code Output}. {@code Settings} joins a
 * node's options with its variables and its file.
 */
@NullMarked
package dev.heatsink.cli;

import org.jspecify.annotations.NullMarked;
