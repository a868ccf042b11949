package dev.heatsink.core.resp;

/** Bytes that are not RESP. Nothing after them on the same connection can be trusted. */
public final class ProtocolException extends RuntimeException {
  ProtocolException(String cause) {
    super("Protocol error: " + cause, null, false, false);
  }
}
