package dev.heatsink.admin;

/** Everything that the admin port serves. */
final class Endpoints {
  private Endpoints() {}

  static Routes of(NodeStatus node) {
    Routes routes = new Routes();
    Dashboard.addTo(routes);
    new StatusEndpoints(node).addTo(routes);
    new OrderEndpoints(node).addTo(routes);
    new RuleEndpoints(node).addTo(routes);
    new SteeringEndpoints(node.helm()).addTo(routes);
    return routes;
  }
}
