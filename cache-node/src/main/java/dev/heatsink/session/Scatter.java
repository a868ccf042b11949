package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.session.Requests.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Splits a command whose keys are independent into one for each slot. */
final class Scatter {
  private static final Set<String> COMMANDS =
      Set.of("mget", "mset", "del", "unlink", "exists", "touch");

  private Scatter() {}

  /** A cluster's clients expect MSET to be split. A lone server's count on its being atomic. */
  static boolean canSplit(Spec spec, KeySlots slots) {
    return COMMANDS.contains(spec.name())
        && !(slots.areInSeveralRealms() && spec.name().equals("mset"));
  }

  static void send(Command command, KeySlots slots, Request request, Detours detours) {
    String name = request.spec.name();
    int wordsPerKey = name.equals("mset") ? 2 : 1;
    if ((command.count() - 1) % wordsPerKey != 0) {
      request.accept(Errors.arity(request.spec));
      return;
    }
    Map<Integer, List<Integer>> keysBySlot = new LinkedHashMap<>();
    for (int key = 1; key < command.count(); key += wordsPerKey) {
      keysBySlot.computeIfAbsent(slots.of(command, key), _ -> new ArrayList<>()).add(key);
    }
    Fold fold =
        switch (name) {
          case "mget" -> inKeyOrder(List.copyOf(keysBySlot.values()), command.count() - 1);
          case "mset" -> Fold.FIRST;
          default -> Fold.SUM;
        };
    Iterator<Consumer<Reply>> takers = fold.takers(keysBySlot.size(), request).iterator();
    keysBySlot.forEach((slot, keys) -> {
      Call part = new Call(request.spec, request.start, frame(command, keys, wordsPerKey));
      detours.send(slot, part, takers.next());
    });
  }

  private static byte[] frame(Command command, List<Integer> keys, int wordsPerKey) {
    ByteBuf frame = Unpooled.buffer(64);
    Resp.writeNumber(frame, '*', 1 + (long) keys.size() * wordsPerKey);
    command.writeArgument(frame, 0);
    for (int key : keys) {
      for (int word = key; word < key + wordsPerKey; word++) {
        command.writeArgument(frame, word);
      }
    }
    return ByteBufUtil.getBytes(frame);
  }

  private static Fold inKeyOrder(List<List<Integer>> keysByPart, int keys) {
    return Fold.unlessFailed(replies -> {
      Reply[] values = new Reply[keys];
      for (int part = 0; part < replies.size(); part++) {
        Iterator<Reply> found = replies.get(part).elements().iterator();
        keysByPart.get(part).forEach(key -> values[key - 1] = found.next());
      }
      return Reply.array(Arrays.asList(values));
    });
  }
}
