package dev.heatsink.node;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What was made of some PEM files when they were last sound. Any thread may use it. */
final class Certificates<T> implements Supplier<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Certificates.class);

  private final String purpose;
  private final PemFiles files;
  private final Function<PemFiles.Content, T> maker;
  private volatile T current;
  private PemFiles.Content used;
  private PemFiles.Content seen;
  private @Nullable String problem;

  /** Throws {@link IllegalArgumentException} if the files cannot be used. */
  Certificates(String purpose, PemFiles files, Function<PemFiles.Content, T> maker) {
    this.purpose = purpose;
    this.files = files;
    this.maker = maker;
    used = files.read();
    seen = used;
    current = maker.apply(used);
  }

  @Override
  public T get() {
    return current;
  }

  /**
   * Takes changed files into use once two calls have found them the same, since half a chain can
   * look like a whole one. It blocks.
   */
  synchronized void refresh() {
    try {
      PemFiles.Content before = seen;
      seen = files.read();
      if (seen.equals(before) && !seen.equals(used)) {
        current = maker.apply(seen);
        used = seen;
        LOG.info("Reloaded the certificates for {}", purpose);
      }
      problem = null;
    } catch (IllegalArgumentException unfit) {
      if (!String.valueOf(unfit.getMessage()).equals(problem)) {
        problem = unfit.getMessage();
        LOG.warn("Keeping the old certificates for {}: {}", purpose, problem);
      }
    }
  }
}
