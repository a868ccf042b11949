package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.PLAIN;

import dev.heatsink.embedded.Client.TrackingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The subcommands of CLIENT. */
final class ClientCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("client|id", 2, PLAIN, call -> call.reply().integer(call.client().id)),
          new Operation("client|getname", 2, PLAIN, call -> call.reply().bulk(call.client().name)),
          new Operation("client|setname", 3, PLAIN, ClientCommands::setname),
          new Operation("client|setinfo", 4, PLAIN, ClientCommands::setinfo),
          new Operation("client|tracking", -3, PLAIN, ClientCommands::tracking),
          new Operation("client|caching", 3, PLAIN, ClientCommands::caching));

  private ClientCommands() {}

  /** Checks a connection's name. The empty one stands for none. */
  static @Nullable String name(String name) {
    checkPrintable(name, "Client names");
    return name.isEmpty() ? null : name;
  }

  private static void setname(Call call) {
    call.client().name = name(call.text(2));
    call.reply().ok();
  }

  // Nothing here lists clients, so the value is checked and not kept.
  private static void setinfo(Call call) {
    if (!List.of("lib-name", "lib-ver").contains(call.word(2))) {
      throw new CommandError("ERR Unrecognized option '" + call.text(2) + "'");
    }
    checkPrintable(call.text(3), call.text(2));
    call.reply().ok();
  }

  private static void checkPrintable(String text, String what) {
    if (text.chars().anyMatch(letter -> letter < '!' || letter > '~')) {
      throw new CommandError(
          "ERR " + what + " cannot contain spaces, newlines or special characters.");
    }
  }

  private static void tracking(Call call) {
    TrackingMode mode = TrackingMode.EVERY_READ;
    for (int i = 3; i < call.count(); i++) {
      mode =
          switch (call.word(i)) {
            case "optin" -> TrackingMode.OPT_IN;
            case "optout", "bcast", "prefix", "redirect", "noloop" ->
                throw CommandError.unsupportedOption(call.word(i));
            default -> throw CommandError.syntax();
          };
    }
    switch (call.word(2)) {
      case "on" -> call.client().setTrackingMode(mode);
      case "off" -> call.client().setTrackingMode(TrackingMode.OFF);
      default -> throw CommandError.syntax();
    }
    call.reply().ok();
  }

  private static void caching(Call call) {
    TrackingMode mode = call.client().trackingMode();
    if (mode == TrackingMode.OFF) {
      throw new CommandError(
          "ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or"
              + " OPTOUT mode enabled");
    }
    if (call.command().is(2, "no")) {
      throw new CommandError(
          "ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.");
    }
    if (!call.command().is(2, "yes")) {
      throw CommandError.syntax();
    }
    if (mode != TrackingMode.OPT_IN) {
      throw new CommandError(
          "ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.");
    }
    call.client().optedIn = true;
    call.reply().ok();
  }
}
