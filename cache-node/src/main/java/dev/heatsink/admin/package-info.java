/** Health, hot keys and metrics over HTTP, on a loop that serves no requests. */
@NullMarked
package dev.heatsink.admin;

import org.jspecify.annotations.NullMarked;
