package dev.heatsink.server;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.NotSslRecordException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why a client's TLS failed, but seldom, since any stranger can make it fail. */
final class TlsFailures extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(TlsFailures.class);
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final AtomicLong QUIET_UNTIL = new AtomicLong(System.nanoTime());

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a close
  public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
    if (!(thrown.getCause() instanceof SSLException failure)) {
      context.fireExceptionCaught(thrown);
      return;
    }
    long now = System.nanoTime();
    long until = QUIET_UNTIL.get();
    if (now - until >= 0 && QUIET_UNTIL.compareAndSet(until, now + QUIET_NANOS)) {
      LOG.warn("TLS with {} failed: {}", context.channel().remoteAddress(), reason(failure));
    }
    context.close();
  }

  // What came in place of TLS may be a password, and a certificate's names are the client's text.
  private static String reason(SSLException failure) {
    return failure instanceof NotSslRecordException
        ? "the client does not speak TLS"
        : String.valueOf(failure.getMessage()).replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }
}
