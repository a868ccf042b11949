package dev.heatsink.admin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.HotKey;
import dev.heatsink.heat.Survey;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;

/**
 * Looks at the loops once a second, and keeps what it saw. Pages and scrapes read only this, so
 * however many there are, they cost the loops nothing. The admin loop owns it.
 */
final class Recorder {
  static final long PERIOD_MILLIS = 1000;
  static final int MOST_LISTED_KEYS = 50;

  private static final int NODE_SECONDS = 120;
  private static final int KEY_SECONDS = 60;
  private static final int MOST_KEY_HISTORIES = 4 * MOST_LISTED_KEYS;

  private final NodeStatus node;
  private final History requests = new History(NODE_SECONDS);
  private final History originCommands = new History(NODE_SECONDS);
  private final Map<Key, History> keyHistories = new HashMap<>();
  private Survey survey = Survey.NONE;
  private List<HotKey> hotKeys = List.of();
  private Map<Address, Long> commandsByPrimary = Map.of();
  private Map<Address, Double> commandRates = Map.of();
  private long requestCount;
  private long commandCount;
  private final Map<Counters, Long> refusalCounts = new HashMap<>();
  private List<String> refusing = List.of();
  private long countedAt = System.nanoTime();
  private long recordedAtMillis = System.currentTimeMillis();

  Recorder(NodeStatus node) {
    this.node = node;
  }

  /** Runs on the wall clock's seconds, so that all nodes' histories have the same steps. */
  void start(Vertx vertx) {
    long untilNext = PERIOD_MILLIS - System.currentTimeMillis() % PERIOD_MILLIS;
    vertx.setPeriodic(untilNext, PERIOD_MILLIS, _ -> record());
  }

  Survey survey() {
    return survey;
  }

  /** Returns the hot keys, hottest first. */
  List<HotKey> hotKeys() {
    return hotKeys;
  }

  History requests() {
    return requests;
  }

  History originCommands() {
    return originCommands;
  }

  History historyOf(Key key) {
    return keyHistories.getOrDefault(key, new History(KEY_SECONDS));
  }

  double commandsPerSecond(Address primary) {
    return commandRates.getOrDefault(primary, 0.0);
  }

  /** Says what was refused in the last second, if anything was. */
  List<String> refusing() {
    return refusing;
  }

  long recordedAtMillis() {
    return recordedAtMillis;
  }

  long count(ToLongFunction<Counters> field) {
    return node.counters().stream().mapToLong(field).sum();
  }

  long commandsSentTo(Address primary) {
    return count(counters -> counters.server(primary).commands);
  }

  private void record() {
    Future<List<Survey>> surveys = node.askLoops(Heat::survey);
    Future<List<HotKey>> keys = node.hotKeys();
    Future.all(surveys, keys)
        .onSuccess(_ -> {
          survey = surveys.result().stream().reduce(Survey.NONE, Survey::plus);
          recordKeys(keys.result());
          recordCounts();
        });
  }

  private void recordKeys(List<HotKey> hot) {
    hotKeys = hot;
    Map<Key, Double> rates = new HashMap<>();
    hot.stream()
        .limit(MOST_LISTED_KEYS)
        .forEach(key -> rates.put(key.key(), key.requestsPerSecond()));
    rates.keySet().forEach(key -> keyHistories.putIfAbsent(key, new History(KEY_SECONDS)));
    keyHistories.forEach((key, history) -> history.add(rates.getOrDefault(key, 0.0)));
    keyHistories.values().removeIf(history -> history.total() == 0);
    keyHistories.keySet().stream()
        .filter(key -> !rates.containsKey(key))
        .sorted(Comparator.comparingLong(key -> historyOf(key).total()))
        .limit(Math.max(0, keyHistories.size() - MOST_KEY_HISTORIES))
        .toList()
        .forEach(keyHistories::remove);
  }

  private void recordRefusals(double seconds) {
    long refused = 0;
    String why = "";
    for (Counters loop : node.counters()) {
      long total = loop.refusals;
      long more = total - Objects.requireNonNullElse(refusalCounts.put(loop, total), 0L);
      refused += more;
      why = more > 0 ? loop.lastRefusal : why;
    }
    refusing =
        refused == 0
            ? List.of()
            : List.of(
                "refuses %d requests a second: %s"
                    .formatted(Math.max(1, Math.round(refused / seconds)), KeyText.of(why)));
  }

  private void recordCounts() {
    long now = System.nanoTime();
    double seconds = (now - countedAt) / 1e9;
    countedAt = now;
    recordedAtMillis = System.currentTimeMillis();

    long requestsBefore = requestCount;
    long commandsBefore = commandCount;
    requestCount = count(counters -> counters.requests - counters.refusals);
    commandCount = count(counters -> counters.originCommands);
    requests.add((requestCount - requestsBefore) / seconds);
    originCommands.add((commandCount - commandsBefore) / seconds);

    recordRefusals(seconds);
    Map<Address, Long> sent = new HashMap<>();
    Map<Address, Double> rates = new HashMap<>();
    node.primaries().forEach(primary -> sent.put(primary, commandsSentTo(primary)));
    sent.forEach((primary, total) ->
        rates.put(primary, (total - commandsByPrimary.getOrDefault(primary, total)) / seconds));
    commandsByPrimary = sent;
    commandRates = rates;
  }
}
