package dev.heatsink.node;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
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
  private volatile @Nullable X509Certificate shown;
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
    shown = used.shown();
  }

  @Override
  public T get() {
    return current;
  }

  /** Says so if the certificate is in the last tenth of its life, or beyond. */
  Optional<String> warning(Instant now) {
    X509Certificate certificate = shown;
    if (certificate == null) {
      return Optional.empty();
    }
    Instant end = certificate.getNotAfter().toInstant();
    Duration tenth = Duration.between(certificate.getNotBefore().toInstant(), end).dividedBy(10);
    return Optional.of(
            "has a certificate for %s that is valid only until %s".formatted(purpose, end))
        .filter(_ -> now.isAfter(end.minus(tenth)));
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
        shown = seen.shown();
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
