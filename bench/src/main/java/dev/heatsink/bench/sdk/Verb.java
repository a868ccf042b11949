package dev.heatsink.bench.sdk;

import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One job, as Heatsink does it and as a peer does. A call takes the id of a key in the scene.
 *
 * @param calls how many asynchronous calls make a turn
 * @param expected gives what a call must return
 * @param sameJob whether the peer gives all that Heatsink gives, and so sets a target
 */
record Verb(
    String name,
    String peerName,
    Scene scene,
    int calls,
    Function<String, ?> expected,
    Client ours,
    Client peer,
    boolean sameJob) {
  static final int USUAL_CALLS = 12_000;

  /** What a call returns that only its scene can check. */
  static final Function<String, ?> NOTHING = doing(_ -> {});

  /** A client's call, in its blocking form and perhaps in an asynchronous one. */
  record Client(
      Function<String, ?> blocking,
      @Nullable Function<String, ? extends CompletionStage<?>> async) {
    static Client awaiting(Function<String, ? extends CompletionStage<?>> async) {
      return new Client(id -> async.apply(id).toCompletableFuture().join(), async);
    }
  }

  static Function<String, @Nullable Object> doing(Consumer<String> call) {
    return id -> {
      call.accept(id);
      return null;
    };
  }

  /** A verb in the making. Each peer that it is put beside makes one. */
  static final class Draft {
    private final String name;
    private final Scene scene;
    private final Function<String, ?> expected;
    private final Consumer<Verb> table;
    private int calls = USUAL_CALLS;
    private Client ours = new Client(NOTHING, null);

    Draft(String name, Scene scene, Function<String, ?> expected, Consumer<Verb> table) {
      this.name = name;
      this.scene = scene;
      this.expected = expected;
      this.table = table;
    }

    /** Gives its turns fewer calls, so that they last about as long as others. */
    Draft dearerBy(int factor) {
      calls /= factor;
      return this;
    }

    Draft as(Function<String, ?> blocking) {
      ours = new Client(blocking, null);
      return this;
    }

    Draft as(Function<String, ?> blocking, Function<String, ? extends CompletionStage<?>> async) {
      ours = new Client(blocking, async);
      return this;
    }

    void beside(String commands, Function<String, ? extends CompletionStage<?>> lettuce) {
      beside(commands, Client.awaiting(lettuce), true);
    }

    void beside(String peerName, Client peer, boolean sameJob) {
      table.accept(new Verb(name, peerName, scene, calls, expected, ours, peer, sameJob));
    }
  }
}
