package dev.heatsink.core.resp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InboxTest {
  @ParameterizedTest
  @ValueSource(ints = {700, 60_000, 600_000})
  void inboxesKeepTheirOwnBytesAsStorageMovesAndIsUsedAgain(int mostAtOnce) {
    Random random = new Random(mostAtOnce);
    byte[] stream = new byte[40 * mostAtOnce];
    random.nextBytes(stream);
    List<Inbox> inboxes = List.of(new Inbox(), new Inbox(), new Inbox());
    for (int step = 0; step < 200; step++) {
      Inbox inbox = inboxes.get(random.nextInt(inboxes.size()));
      int length = Math.min(1 + random.nextInt(mostAtOnce), stream.length - (int) inbox.end());
      inbox.append(Unpooled.wrappedBuffer(stream, (int) inbox.end(), length));
      inbox.discardBefore(Math.min(inbox.end(), inbox.start() + random.nextInt(mostAtOnce)));
      for (Inbox each : inboxes) {
        int from = each.index(each.start());
        assertThat(
                each.size() == 0
                    || Arrays.equals(
                        each.array(),
                        from,
                        from + each.size(),
                        stream,
                        (int) each.start(),
                        (int) each.end()))
            .isTrue();
      }
    }
    inboxes.forEach(Inbox::clear);
  }

  @Test
  void sparesAreBoundedAndEachIsGivenOutOnce() {
    SpareArrays spares = new SpareArrays(40);
    byte[] oldest = new byte[9];
    byte[] tooLarge = new byte[11];
    byte[] newest = new byte[10];
    List.of(oldest, new byte[10], new byte[10], new byte[10], newest, tooLarge)
        .forEach(spares::give);

    assertThat(spares.take(9)).hasSize(9).isNotSameAs(oldest);
    assertThat(spares.take(11)).isNotSameAs(tooLarge);
    assertThat(spares.take(10)).isSameAs(newest);
    assertThat(spares.take(10)).isNotSameAs(newest);
  }
}
