/**
 * What clients asked and were told, and what the origin did to their keys. Start at {@code
 * History}, which is all that the checker gets.
 */
@NullMarked
package dev.heatsink.faults.history;

import org.jspecify.annotations.NullMarked;
