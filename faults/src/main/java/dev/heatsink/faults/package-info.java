/**
 * The fault harness. Start at {@code Round.play}: clients send traffic to real processes while each
 * {@code Nemesis} inflicts faults. A {@code Run} has the history of every round checked, and counts
 * it in the {@code Report}.
 */
@NullMarked
package dev.heatsink.faults;

import org.jspecify.annotations.NullMarked;
