/** Spring's cache annotations on Heatsink, for Spring Boot 3.5 and 4. */
@NullMarked
package dev.heatsink.spring;

import org.jspecify.annotations.NullMarked;
