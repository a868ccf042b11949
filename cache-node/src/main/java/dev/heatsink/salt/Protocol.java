package dev.heatsink.salt;

import static dev.heatsink.salt.Ledger.BATCHES;
import static dev.heatsink.salt.Ledger.CLOSED;
import static dev.heatsink.salt.Ledger.NEW;
import static dev.heatsink.salt.Ledger.OPEN;
import static dev.heatsink.salt.Ledger.SALT;
import static dev.heatsink.salt.Ledger.STATE;
import static dev.heatsink.salt.Ledger.TOTAL;
import static dev.heatsink.salt.Ledger.VERSION;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Guard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of a salt: create, open, add, settle, fold. It keeps no state and has no clock. Any
 * number of nodes may take these steps at once, and stop or pause between any two commands.
 */
public final class Protocol {
  private static final Logger LOG = LoggerFactory.getLogger(Protocol.class);

  /** What is left of a salt that is never opened goes by itself. */
  private static final String UNOPENED_MILLIS = "30000";

  private static final Pattern UNFIT_KEY =
      Pattern.compile("WRONGTYPE|not an integer|would overflow|not a number");

  private final Store store;
  private final Registry registry;

  public Protocol(Store store) {
    this.store = store;
    registry = new Registry(store);
  }

  /** Makes a salt that takes no adds yet, and publishes it. It fails if the key has one. */
  CompletableFuture<?> create(Salt salt) {
    List<String> fields = List.of(SALT, salt.describe(), VERSION, salt.generation() + ".0");
    return Futures.all(
            salt.subKeys().stream()
                .map(subKey -> createHash(subKey, List.of(SALT, salt.generation(), STATE, NEW))))
        .thenCompose(_ -> createHash(salt.record(), fields))
        .thenCompose(made ->
            made
                ? registry.publish(salt).thenApply(_ -> true)
                : cleanUp(salt)
                    .thenCompose(_ -> foldIfSpent(salt.key()))
                    .thenCompose(_ -> failedFuture(new SaltException("it is salted already"))));
  }

  /**
   * Lets adds begin. Every node must know of the salt by now, or have lost its lease.
   *
   * @param lifeMillis how long record and sub-keys are to live, or negative for ever
   */
  CompletableFuture<?> open(Salt salt, long lifeMillis) {
    // A copy that has been evicted meanwhile may have given some node a lease without the salt.
    return registry
        .readEach()
        .thenCompose(copies ->
            copies.stream().allMatch(copy -> copy.contains(salt.describe()))
                ? openSubKeys(salt, lifeMillis).thenApply(_ -> true)
                : fold(salt));
  }

  private CompletableFuture<?> openSubKeys(Salt salt, long lifeMillis) {
    Guard unfolded = new Guard(salt.record(), SALT, salt.describe());
    return store
        .runIf(unfolded, List.of(life(salt.record(), lifeMillis)))
        .thenCompose(there ->
            Futures.all(
                salt.subKeys().stream()
                    .filter(_ -> there)
                    .map(subKey ->
                        store.runIf(
                            new Guard(subKey, STATE, NEW),
                            List.of(
                                life(subKey, lifeMillis), List.of("HSET", subKey, STATE, OPEN))))));
  }

  /** Adds to a sub-key's fields, or gives false if it is not open, and has taken nothing. */
  CompletableFuture<Boolean> add(Salt salt, int way, Map<String, Long> amounts) {
    String subKey = salt.subKey(way);
    List<List<String>> commands = new ArrayList<>();
    commands.add(List.of("HINCRBY", subKey, BATCHES, "1"));
    amounts.forEach(
        (field, sum) -> commands.add(List.of("HINCRBY", subKey, TOTAL + field, sum.toString())));
    return store.runIf(new Guard(subKey, STATE, OPEN), commands);
  }

  /**
   * Puts into a key every add acknowledged before this call, and gives what it read of its salt.
   */
  CompletableFuture<Optional<Ledger>> settle(String key) {
    return settle(key, null);
  }

  /** Ends a key's salt, with all its adds in the key, and gives whether there was one. */
  public CompletableFuture<Boolean> fold(String key) {
    return store
        .hash(Salt.recordOf(key))
        .thenCompose(record -> record.isEmpty() ? completedFuture(false) : fold(saltIn(record)));
  }

  /** Ends every published salt, and gives how many there were. */
  public CompletableFuture<Integer> foldAll() {
    return registry
        .readAll()
        .thenCompose(
            descriptions -> Futures.all(descriptions.stream().map(Salt::parse).map(this::fold)))
        .thenApply(List::size);
  }

  /** As {@link #foldAll}, but fails unless nothing is left. */
  public CompletableFuture<Integer> foldAllForGood() {
    return foldAll()
        .thenCompose(folded ->
            registry
                .readEach()
                .thenCompose(left ->
                    left.stream().allMatch(List::isEmpty)
                        ? completedFuture(folded)
                        : failedFuture(
                            new SaltException(
                                "some salts are left; stop all nodes, and try again"))));
  }

  /** Ends one salt, however far an earlier attempt has got. Leftovers are no failure. */
  CompletableFuture<Boolean> fold(Salt salt) {
    return Futures.all(
            salt.subKeys().stream()
                .map(subKey ->
                    store.runIf(
                        new Guard(subKey, SALT, salt.generation()),
                        List.of(
                            Ledger.pastMemoryLimit(subKey),
                            List.of("HSET", subKey, STATE, CLOSED)))))
        .thenCompose(_ -> settleLast(salt, false))
        .thenCompose(_ -> cleanUp(salt))
        .thenApply(_ -> true);
  }

  private CompletableFuture<Optional<Ledger>> settle(String key, @Nullable Ledger wanted) {
    return store
        .hash(Salt.recordOf(key))
        .thenCompose(record -> {
          if (record.isEmpty() || (wanted != null && !saltIn(record).equals(wanted.salt()))) {
            return completedFuture(Optional.empty()); // a fold has applied everything
          }
          if (wanted != null && wanted.isCoveredBy(record)) {
            return completedFuture(Optional.of(wanted));
          }
          return read(record)
              .thenCompose(ledger -> apply(ledger, wanted == null ? ledger : wanted));
        });
  }

  private CompletableFuture<Optional<Ledger>> apply(Ledger ledger, Ledger wanted) {
    if (ledger.isSetBack()) {
      return fold(ledger.salt()).thenApply(_ -> Optional.empty());
    }
    if (ledger.isApplied()) {
      return completedFuture(Optional.of(ledger));
    }
    return write(ledger, ledger.settlement(false))
        .thenCompose(outcome ->
            switch (outcome) {
              case DONE -> completedFuture(Optional.of(ledger));
              case OVERTAKEN -> settle(ledger.salt().key(), wanted);
              case UNFIT -> fold(ledger.salt()).thenApply(_ -> Optional.empty());
            });
  }

  private CompletableFuture<Boolean> settleLast(Salt salt, boolean dropping) {
    return store
        .hash(salt.record())
        .thenCompose(record -> {
          if (!salt.describe().equals(record.get(SALT))) {
            return completedFuture(Outcome.DONE);
          }
          return read(record)
              .thenCompose(ledger -> {
                List<List<String>> commands = ledger.settlement(dropping);
                commands.add(List.of("DEL", salt.record()));
                return write(ledger, commands);
              });
        })
        .thenCompose(outcome ->
            outcome == Outcome.DONE
                ? completedFuture(true)
                : settleLast(salt, outcome == Outcome.UNFIT));
  }

  private enum Outcome {
    DONE,
    OVERTAKEN,
    /** The key no longer takes an add, as if that had come just before whatever changed it. */
    UNFIT
  }

  private CompletableFuture<Outcome> write(Ledger ledger, List<List<String>> commands) {
    Salt salt = ledger.salt();
    return store
        .runIf(new Guard(salt.record(), VERSION, ledger.version(), List.of(salt.key())), commands)
        .thenApply(held -> held ? Outcome.DONE : Outcome.OVERTAKEN)
        .exceptionallyCompose(failure -> {
          String reason = Failures.describe(failure);
          if (!UNFIT_KEY.matcher(reason).find()) {
            return failedFuture(failure);
          }
          LOG.warn("The key of salt {} refuses an add: {}", salt.generation(), reason);
          return completedFuture(Outcome.UNFIT);
        });
  }

  private CompletableFuture<Ledger> read(Map<String, String> record) {
    Salt salt = saltIn(record);
    return Futures.all(salt.subKeys().stream().map(store::hash))
        .thenApply(subKeys -> new Ledger(salt, record, subKeys));
  }

  // A failover can bring back a record that no registry lists. It would bar every later salt.
  private CompletableFuture<Boolean> foldIfSpent(String key) {
    return settle(key)
        .thenCompose(ledger ->
            ledger.filter(Ledger::isSpent).isPresent()
                ? fold(ledger.get().salt())
                : completedFuture(false));
  }

  // The salt leaves the registry last, so that after a failure some node finds it and tries again.
  private CompletableFuture<Boolean> cleanUp(Salt salt) {
    return Futures.all(salt.subKeys().stream().map(subKey -> store.run("DEL", subKey)))
        .thenCompose(_ -> registry.withdraw(salt))
        .handle((_, failure) -> failure == null);
  }

  private CompletableFuture<Boolean> createHash(String name, List<String> fields) {
    List<String> write = new ArrayList<>(List.of("HSET", name));
    write.addAll(fields);
    return store.runIf(
        new Guard(name, SALT, ""), List.of(write, List.of("PEXPIRE", name, UNOPENED_MILLIS)));
  }

  private static List<String> life(String name, long millis) {
    return millis < 0 ? List.of("PERSIST", name) : List.of("PEXPIRE", name, Long.toString(millis));
  }

  private static Salt saltIn(Map<String, String> record) {
    return Salt.parse(record.getOrDefault(SALT, Salt.FORMAT));
  }
}
