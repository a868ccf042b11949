/** Real servers and a byte-level client that share no code with the product. */
@NullMarked
package dev.heatsink.testkit;

import org.jspecify.annotations.NullMarked;
