package dev.heatsink.steer;

import static dev.heatsink.steer.Steering.KEY;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.Housekeeping;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One tier's fields in the steering hash: its orders, and a head that changes whenever they do. The
 * admin loop owns it.
 */
final class OrderStore {
  private static final int FORMAT = 1;

  /** Outlasts a restart of all nodes. A tier that has orders renews it. */
  private static final Duration LIFE = Duration.ofDays(7);

  /** The origin has answered, and will go on saying no. */
  static final class Denied extends IllegalStateException {
    Denied(String message) {
      super(message);
    }
  }

  /** What the origin holds; {@code exists} says whether it has the hash at all. */
  record Stored(boolean exists, String head, Orders orders) {
    static final Stored NOTHING = new Stored(false, "", Orders.NONE);
  }

  private final Housekeeping origin;
  private final String headField;
  private final String ordersField;
  private Stored last = Stored.NOTHING;

  OrderStore(Housekeeping origin, String tier) {
    this.origin = origin;
    headField = tier + ":head";
    ordersField = tier + ":orders";
  }

  /** Costs one short command, unless the orders have changed. */
  CompletableFuture<Stored> read() {
    return fields(Resp.command("HMGET", KEY, "format", headField))
        .thenCompose(glance ->
            glance.get(1).equals(last.head)
                ? CompletableFuture.completedFuture(remember(glance, last.orders))
                : fields(Resp.command("HMGET", KEY, "format", headField, ordersField))
                    .thenApply(all -> remember(all, Orders.decode(all.get(2)))));
  }

  /** Replaces what was read, and gives false if someone else has done so first. */
  CompletableFuture<Boolean> replace(Stored read, Orders next) {
    String head = UUID.randomUUID().toString();
    List<String> write =
        next.equals(Orders.NONE)
            ? List.of("HDEL", KEY, headField, ordersField)
            : List.of(
                "HSET", KEY, "format", "" + FORMAT, headField, head, ordersField, next.encode());
    return new Guard(KEY, headField, read.head)
        .run(origin::ask, List.of(write, List.of("PEXPIRE", KEY, "" + LIFE.toMillis())))
        .thenApply(reply -> {
          // The embedded origin gives a guarded command's error in that command's place.
          checked(reply).elements().forEach(OrderStore::checked);
          return reply.type() == '*';
        });
  }

  private Stored remember(List<String> fields, Orders orders) {
    String format = fields.get(0);
    if (format.matches("\\d{1,9}") && Integer.parseInt(format) > FORMAT) {
      throw new Denied(
          "%s has format %s, and this node knows only format %d".formatted(KEY, format, FORMAT));
    }
    last = new Stored(!format.isEmpty(), fields.get(1), orders);
    return last;
  }

  private CompletableFuture<List<String>> fields(byte[] command) {
    return origin
        .ask(command)
        .thenApply(reply -> checked(reply).elements().stream().map(Reply::text).toList());
  }

  private static Reply checked(Reply reply) {
    if (!reply.isError()) {
      return reply;
    }
    String problem = "the origin refuses " + KEY + ": " + reply.text();
    throw reply.isError("NOPERM") || reply.isError("NOAUTH") || reply.isError("WRONGTYPE")
        ? new Denied(problem)
        : new IllegalStateException(problem);
  }
}
