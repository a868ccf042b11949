package dev.heatsink.admin;

/** The admin port's front page. */
final class Dashboard {
  private Dashboard() {}

  static void addTo(Routes routes) {
    routes.add(Routes.Kind.OPEN, "/", exchange -> exchange.text(200, routes.list()));
  }
}
