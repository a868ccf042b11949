package dev.heatsink.bench.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.testbed.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayIntegrationTest {
  @TempDir Path directory;

  @Test
  void predictsEveryReplyOfRedisAndCountsWhatItSaw() throws IOException {
    Replay replay =
        replay(
            """
            get,é 1,
            set,é 1,0
            get,é 1,
            delete,é 1,
            delete,é 1,
            get,é 1,
            get,n,
            incr,n,
            set,n,5
            incr,n,
            get,n,
            delete,n,
            incr,n,
            """);
    try (Origin origin = new Origin()) {
      origin.fill(replay.fill());
      long reads =
          origin.countReads(
              replay.busiestKey(),
              () -> {
                LongSupplier commands = origin.countCommands();
                LoadGenerator.sendOnce(origin.port(), 4, replay.script());
                assertThat(commands.getAsLong()).isEqualTo(13);
              });
      assertThat(reads).isEqualTo(replay.busiestReads()).isEqualTo(3);
    }
  }

  @Test
  void refusesAnotherOpByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> replay("get,a,\ncas,a,\n"))
        .withMessageContaining("line 3: cannot replay the op 'cas'");
  }

  private Replay replay(String rows) throws IOException {
    return Replay.of(Files.writeString(directory.resolve("t.csv"), "op,key,value_bytes\n" + rows));
  }
}
