package dev.heatsink.bench.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WindowTest {
  @Test
  void fillsTheWindowAndCountsCallsOnlyOnceAllAreAnswered() {
    List<CompletableFuture<String>> calls = new CopyOnWriteArrayList<>();
    Window window =
        new Window(
            8,
            () -> {
              CompletableFuture<String> call = new CompletableFuture<>();
              calls.add(call);
              return call;
            });

    var run = CompletableFuture.supplyAsync(() -> window.run(Duration.ZERO));
    await().until(() -> calls.size() == 8);
    calls.subList(0, 7).forEach(call -> call.complete("OK"));
    assertThat(run).isNotDone();
    calls.get(7).complete("OK");

    assertThat(run.join()).isPositive();
    window.checkTotal("the counter", 8);
    assertThatIllegalStateException()
        .isThrownBy(() -> window.checkTotal("the counter", 7))
        .withMessage("the counter is 7 after 8 acknowledged adds");
  }

  @Test
  void aWrongValueEndsTheRun() {
    HotSet keys = new HotSet(1);
    Window window =
        new Window(
            8, () -> CompletableFuture.completedFuture("other").thenAccept(keys.next()::check));

    assertThatIllegalStateException()
        .isThrownBy(() -> window.run(Duration.ofHours(1)))
        .withMessageContaining("was read as other");
  }
}
