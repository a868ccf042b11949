/**
 * The admin port: health, metrics, the dashboard, the JSON API and operators' orders, on a loop
 * that serves no clients. Start at {@code AdminServer}, which has {@code AdminAccess} judge a
 * request and then calls its handler from {@code Endpoints}. Handlers see the node only as a {@code
 * NodeStatus}.
 */
@NullMarked
package dev.heatsink.admin;

import org.jspecify.annotations.NullMarked;
