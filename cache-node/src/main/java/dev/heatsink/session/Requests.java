package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Reply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A client's unanswered requests. Primaries answer in any order, and the client hears in its own.
 */
final class Requests {
  /** Takes one request's reply, which need hold only during the call. */
  final class Request implements Consumer<Reply> {
    final long start;
    final Spec spec;
    private final long origins = customs.origins();
    private @Nullable Reply early;
    private long keptBytes;

    private Request(long start, Spec spec) {
      this.start = start;
      this.spec = spec;
    }

    Call call() {
      return Call.of(spec, start);
    }

    @Override
    public void accept(Reply reply) {
      Reply cleared = unanswered.peekFirst() == this ? customs.clear(reply, origins) : null;
      if (cleared != null) {
        answerFirst(cleared);
        answerEarlyOnes();
      } else if (!unanswered.isEmpty()) {
        early = keep(reply);
      }
    }

    /** For a request that the next ones count on: if the node has failed it, they must not run. */
    void acceptOrHangUp(Reply reply) {
      boolean failed = Errors.isOwn(reply);
      accept(reply);
      if (failed) {
        client.close();
      }
    }

    /** Returns a copy that counts against the client's memory until this request is answered. */
    Reply keep(Reply reply) {
      keptBytes += reply.size();
      client.hold(reply.size());
      return reply.copy();
    }
  }

  private final Client client;
  private final Customs customs;
  private final Deque<Request> unanswered = new ArrayDeque<>();
  private boolean sealed;

  Requests(Client client, Customs customs) {
    this.client = client;
    this.customs = customs;
  }

  /** With {@code last}, no other may be added until all are answered. */
  Request add(long start, Spec spec, boolean last) {
    Request request = new Request(start, spec);
    unanswered.add(request);
    sealed = last;
    return request;
  }

  /** Has the only request submitted again. */
  void takeBack() {
    client.rewindTo(unanswered.removeFirst().start);
  }

  void abandon() {
    unanswered.clear();
  }

  boolean isSealed() {
    return sealed && !unanswered.isEmpty();
  }

  int size() {
    return unanswered.size();
  }

  long oldestStart(long otherwise) {
    return unanswered.isEmpty() ? otherwise : unanswered.getFirst().start;
  }

  /** Passes on the replies that have waited for their turn, or for a lease. */
  void answerEarlyOnes() {
    while (!unanswered.isEmpty()) {
      Request first = unanswered.getFirst();
      Reply reply = first.early == null ? null : customs.clear(first.early, first.origins);
      if (reply == null) {
        return;
      }
      answerFirst(reply);
    }
  }

  private void answerFirst(Reply reply) {
    Request first = unanswered.removeFirst();
    if (first.keptBytes > 0) {
      client.hold(-first.keptBytes);
    }
    client.answer(first.start, first.spec, reply);
  }
}
