package dev.heatsink.bench.sdk;

import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** Reads of hot keys from one in-process cache, in a JVM that {@link NearHits} has JMH fork. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls the set-up methods.
public class NearHitBenchmark {
  @Param public NearCache cache;

  @Param("0")
  public int redisPort;

  @Param("0")
  public int nodePort;

  private NearCache.Reader reader;

  /** The keys that one thread reads. */
  @State(Scope.Thread)
  public static class Keys {
    private HotSet sequence;

    @Setup
    public void draw(ThreadParams thread) {
      sequence = new HotSet(thread.getThreadIndex());
    }
  }

  @Setup
  public void open() {
    reader = cache.open(new Servers(redisPort, nodePort));
    HotSet.checkAll(reader.read());
  }

  @Benchmark
  public @Nullable String hit(Keys keys) {
    return reader.read().apply(keys.sequence.next());
  }

  @TearDown(Level.Iteration)
  public void check() {
    HotSet.checkAll(reader.read());
  }

  @TearDown
  public void close() {
    reader.close().run();
  }
}
