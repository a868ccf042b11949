package dev.heatsink.core.link;

import java.util.List;

/**
 * Who a connection is to the origin. Two connections with equal identities are interchangeable.
 *
 * @param credentials the arguments of AUTH, or none
 */
public record Identity(List<String> credentials, int database, boolean resp3) {
  /** A connection that has just been made. */
  public static final Identity ANONYMOUS = new Identity(List.of(), 0, false);

  /** Returns the user's name. AUTH with one argument gives only a password. */
  public String user() {
    return credentials.size() == 2 ? credentials.getFirst() : "default";
  }

  public Identity withCredentials(List<String> credentials) {
    return new Identity(List.copyOf(credentials), database, resp3);
  }

  public Identity withDatabase(int database) {
    return new Identity(credentials, database, resp3);
  }

  public Identity withResp3(boolean resp3) {
    return new Identity(credentials, database, resp3);
  }

  /** Leaves the credentials out. */
  @Override
  public String toString() {
    return "database " + database + (resp3 ? ", RESP3" : ", RESP2");
  }
}
