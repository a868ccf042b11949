/** The Java SDK beside other Java clients. */
@NullMarked
package dev.heatsink.bench.sdk;

import org.jspecify.annotations.NullMarked;
