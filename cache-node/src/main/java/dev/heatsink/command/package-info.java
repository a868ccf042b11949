/** What the node knows of each command: its keys, and which way it travels. */
@NullMarked
package dev.heatsink.command;

import org.jspecify.annotations.NullMarked;
