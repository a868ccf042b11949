package dev.heatsink.tier;

import static dev.heatsink.origin.Housekeeping.DIRECTORY_KEY;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.Housekeeping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One tier's fields in the directory's hash, and the commands that read and write them. It keeps no
 * state. Its futures complete on the admin loop.
 */
final class Directory {
  private static final int FORMAT = 1;
  private static final List<String> KEEP_ALIVE = List.of("PEXPIRE", DIRECTORY_KEY, "30000");

  /**
   * Names an edition: its version, and then a random stamp, since two nodes can give out the same
   * version when the origin has lost a write. It is empty if there is none.
   */
  record Head(String text) {
    static final Head NONE = new Head("");

    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,14}) \\p{XDigit}+");

    static Head of(long version) {
      return new Head(version + " " + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }

    /** Returns 0 if it is absent or damaged. */
    long version() {
      Matcher parts = FORM.matcher(text);
      return parts.matches() ? Long.parseLong(parts.group(1)) : 0;
    }
  }

  /** What the origin holds. The edition is null if it is absent or damaged. */
  record Stored(Head head, @Nullable Edition edition, boolean damaged) {}

  /** The members whose beats, and whose reports, are wanted. */
  record Interest(List<String> beats, List<String> reports) {}

  /** The head, and what was of interest. A beat that is absent is empty. */
  record Glance(Head head, Map<String, String> beats, Map<String, Report> reports) {}

  private final Housekeeping origin;
  private final String tier;

  Directory(Housekeeping origin, String tier) {
    this.origin = origin;
    this.tier = tier;
  }

  CompletableFuture<Stored> fetch() {
    return origin
        .ask(Resp.command("HMGET", DIRECTORY_KEY, field("format"), field("head"), field("ring")))
        .thenApply(reply -> stored(checked(reply).elements()));
  }

  private static Stored stored(List<Reply> fields) {
    String format = fields.get(0).text();
    if (format.matches("\\d{1,9}") && Integer.parseInt(format) > FORMAT) {
      throw new DirectoryException(
          "it has format " + format + ", and this node knows only format " + FORMAT);
    }
    Head head = new Head(fields.get(1).text());
    boolean readable = format.equals(Integer.toString(FORMAT)) && head.version() > 0;
    Edition edition = readable ? Edition.decode(fields.get(2).text()) : null;
    boolean absent = fields.stream().allMatch(field -> field.type() == '_');
    return new Stored(head, edition, edition == null && !absent);
  }

  CompletableFuture<Glance> glance(Interest interest) {
    return origin
        .ask(Resp.command(read(interest)))
        .thenApply(reply -> glance(interest, checked(reply).elements()));
  }

  /** Renews a member's lease and glances, at once. Without its format there, it sees nothing. */
  CompletableFuture<Glance> renew(String id, long beat, Report report, Interest interest) {
    List<String> write =
        List.of(
            "HSET", DIRECTORY_KEY, beatOf(id), Long.toString(beat), reportOf(id), report.encode());
    return new Guard(DIRECTORY_KEY, field("format"), Integer.toString(FORMAT))
        .run(origin::ask, List.of(write, KEEP_ALIVE, read(interest)))
        .thenApply(reply ->
            ran(reply)
                ? glance(interest, reply.elements().get(2).elements())
                : new Glance(Head.NONE, Map.of(), Map.of()));
  }

  /**
   * Replaces the edition if the head is as expected, and says whether it was. An edition without
   * members leaves nothing of the tier behind.
   *
   * @param gone the members whose beats and reports are to be deleted
   */
  CompletableFuture<Boolean> publish(
      Head expected, Head head, Edition edition, Collection<String> gone) {
    List<List<String>> commands = new ArrayList<>();
    if (edition.members().isEmpty()) {
      commands.add(List.of("HDEL", DIRECTORY_KEY, field("format"), field("head"), field("ring")));
    } else {
      commands.add(
          List.of(
              "HSET",
              DIRECTORY_KEY,
              field("format"),
              Integer.toString(FORMAT),
              field("head"),
              head.text,
              field("ring"),
              edition.encode()));
      commands.add(KEEP_ALIVE);
    }
    gone.forEach(id -> commands.add(List.of("HDEL", DIRECTORY_KEY, beatOf(id), reportOf(id))));
    return new Guard(DIRECTORY_KEY, field("head"), expected.text)
        .run(origin::ask, commands)
        .thenApply(Directory::ran);
  }

  private List<String> read(Interest interest) {
    return Stream.of(
            Stream.of("HMGET", DIRECTORY_KEY, field("head")),
            interest.beats.stream().map(this::beatOf),
            interest.reports.stream().map(this::reportOf))
        .flatMap(words -> words)
        .toList();
  }

  private static Glance glance(Interest interest, List<Reply> fields) {
    int at = 0;
    Glance glance = new Glance(new Head(fields.get(at++).text()), new HashMap<>(), new HashMap<>());
    for (String id : interest.beats) {
      glance.beats.put(id, fields.get(at++).text());
    }
    for (String id : interest.reports) {
      Report report = Report.decode(fields.get(at++).bytes());
      if (report != null) {
        glance.reports.put(id, report);
      }
    }
    return glance;
  }

  // The embedded origin gives a guarded command's error in that command's place.
  private static boolean ran(Reply guarded) {
    checked(guarded).elements().forEach(Directory::checked);
    return guarded.type() == '*';
  }

  private static Reply checked(Reply reply) {
    if (reply.isError()) {
      throw DirectoryException.refused(reply);
    }
    return reply;
  }

  private String beatOf(String id) {
    return field("beat:" + id);
  }

  private String reportOf(String id) {
    return field("report:" + id);
  }

  private String field(String name) {
    return tier + ":" + name;
  }
}
