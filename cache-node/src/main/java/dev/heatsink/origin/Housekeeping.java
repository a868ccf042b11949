package dev.heatsink.origin;

import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import java.util.concurrent.CompletableFuture;

/** The node's own way to the origin, as the user in the origin's URI. The admin loop owns it. */
public interface Housekeeping {
  /** How the node's own keys begin. Clients neither see nor reach them. */
  String RESERVED = "heatsink:";

  /** The one key that holds the directories of all tiers, in database 0. */
  String DIRECTORY_KEY = RESERVED + "directory";

  int DIRECTORY_SLOT = HashSlot.of(DIRECTORY_KEY);

  /**
   * Sends a command to the primary that has {@link #DIRECTORY_KEY}. The reply is in RESP3, and may
   * be an error. The future completes on the admin loop, or fails there with a {@link
   * LinkException}; the command may then have run.
   */
  CompletableFuture<Reply> ask(byte[] command);
}
