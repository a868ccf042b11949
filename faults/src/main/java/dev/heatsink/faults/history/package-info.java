/** What clients asked and were told, and what the origin did to their keys. */
@NullMarked
package dev.heatsink.faults.history;

import org.jspecify.annotations.NullMarked;
