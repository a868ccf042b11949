/** The manual as tests see it: its pages, their examples, and the calls in its shell examples. */
@NullMarked
package dev.heatsink.testkit.manual;

import org.jspecify.annotations.NullMarked;
