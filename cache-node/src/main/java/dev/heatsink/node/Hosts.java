package dev.heatsink.node;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Comparator;

/** Finds the address that a node advertises unless it is told one. */
final class Hosts {
  private Hosts() {}

  /** Returns the address itself, or for a wildcard, the likeliest of this machine's. */
  static String reachableAt(InetAddress bind) {
    return NetUtil.toAddressString(bind.isAnyLocalAddress() ? ownAddress() : bind);
  }

  // The interface with the lowest index was there first: a bridge for containers comes later.
  private static InetAddress ownAddress() {
    try {
      return NetworkInterface.networkInterfaces()
          .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
          .flatMap(NetworkInterface::inetAddresses)
          .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
          .min(Comparator.comparing(address -> address instanceof Inet6Address))
          .orElse(InetAddress.getLoopbackAddress());
    } catch (IOException failure) {
      throw new IllegalArgumentException(
          "this machine's address cannot be found: give --advertise", failure);
    }
  }
}
