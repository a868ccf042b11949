package dev.heatsink.tier;

import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.Housekeeping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Lists the members of all tiers of an origin. */
public final class Census {
  /** A member, which is alive if its beat changes. */
  public record Entry(String tier, Listing member, String beat) {}

  private Census() {}

  public static CompletableFuture<List<Entry>> take(Housekeeping origin) {
    return origin
        .ask(Resp.command("HGETALL", Housekeeping.DIRECTORY_KEY))
        .thenApply(Census::entries);
  }

  private static List<Entry> entries(Reply directory) {
    if (directory.isError()) {
      throw new LinkException(directory);
    }
    Map<String, String> fields = directory.textMap();
    List<Entry> entries = new ArrayList<>();
    fields.forEach((field, value) -> {
      Edition edition = field.endsWith(":ring") ? Edition.decode(value) : null;
      for (Listing member : edition == null ? List.<Listing>of() : edition.members()) {
        String tier = field.substring(0, field.indexOf(':'));
        entries.add(
            new Entry(tier, member, fields.getOrDefault(tier + ":beat:" + member.id(), "")));
      }
    });
    return entries;
  }
}
