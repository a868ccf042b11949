/** The application that the starter is tested in. */
@NullMarked
package dev.heatsink.shop;

import org.jspecify.annotations.NullMarked;
