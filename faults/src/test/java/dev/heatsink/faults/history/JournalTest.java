package dev.heatsink.faults.history;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @Test
  void theLastCallsOfAKilledClientHaveUnknownOutcomes(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("journal");
    Call read = new Call("a", 1, Call.Verb.READ, Cell.of(Cell.Kind.HASH, "t", "", "f"), 0);
    Call write = new Call("a", 2, Call.Verb.WRITE, Cell.of(Cell.Kind.STALE, "t", "k", ""), 9);
    Result answer = Result.done(4);
    try (Journal journal = new Journal(file)) {
      journal.begin(List.of(read));
      journal.end(List.of(answer));
      journal.begin(List.of(write));
      Files.writeString(file, "< 123 DO", APPEND);

      assertThat(Journal.read(file))
          .extracting(Op::call, Op::result)
          .containsExactly(tuple(read, answer), tuple(write, Result.UNKNOWN));
    }
  }
}
