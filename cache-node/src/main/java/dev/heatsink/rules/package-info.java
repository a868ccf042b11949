/**
 * Which origin holds which keys. Start at {@code Rules}, an immutable value of which every origin
 * stores a {@code RuleCopy}. On the admin loop, {@code RuleKeeper} has a {@code Sentry} read each
 * copy, which earns the node a <em>lease</em>: a time in which no key can leave that origin without
 * its knowledge. Each loop that serves clients obeys rules and leases through its {@code Warden}.
 */
@NullMarked
package dev.heatsink.rules;

import org.jspecify.annotations.NullMarked;
