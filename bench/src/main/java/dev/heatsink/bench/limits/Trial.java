package dev.heatsink.bench.limits;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One way to push a node to a limit. It returns what it saw, or throws. */
enum Trial {
  REQUEST_SIZE(256, 2, RequestTrials::size),
  ARGUMENTS(256, 2, RequestTrials::arguments),
  NESTING(256, 2, RequestTrials::nesting),
  PIPELINE(256, 2, RequestTrials::pipeline),
  CONNECTIONS(256, 5, CrowdTrials::connections),
  SLOW_READERS(256, 2, CrowdTrials::slowReaders),
  STALLED_ORIGIN(256, 3, CrowdTrials::stalledOrigin),
  OVERLOAD(256, 1, OverloadTrials::refusing),
  BACK_PRESSURE(256, 2, OverloadTrials::holdingBack),
  LARGE_VALUES(1024, 3, ValueTrials::large),
  VALUE_STALLS(1024, 3, ValueTrials::valueStalls),
  COMMAND_STALLS(256, 2, ValueTrials::commandStalls),
  TRACKED_KEYS(256, 5, KeyTrials::tracked),
  SALTS(256, 2, KeyTrials::salts),
  DISTINCT_KEYS(256, 30, KeyTrials::distinct);

  final int heapMebibytes;
  private final Duration timeLimit;

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
  private final Function<Lab, String> body;

  Trial(int heapMebibytes, int minutes, Function<Lab, String> body) {
    this.heapMebibytes = heapMebibytes;
    this.timeLimit = Duration.ofMinutes(minutes);
    this.body = body;
  }

  /** Returns its node's {@code --overload-delay}. */
  Duration overloadDelay() {
    return this == OVERLOAD ? OverloadTrials.DELAY : Duration.ZERO;
  }

  /**
   * Also fails if the node dies or logs an error, a bystander gets a wrong reply, or time is up.
   */
  String runIn(Lab lab) {
    Bystander bystander = new Bystander(lab.node.port());
    try {
      String finding =
          Lab.inBackground(() -> body.apply(lab))
              .orTimeout(timeLimit.toSeconds(), TimeUnit.SECONDS)
              .join();
      lab.dismissClients();
      return finding;
    } finally {
      lab.node.requireSound(); // the likely cause of any other failure, so it takes their place
      bystander.dismiss();
    }
  }

  /** Returns its name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
