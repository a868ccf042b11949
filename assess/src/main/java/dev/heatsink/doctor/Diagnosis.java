package dev.heatsink.doctor;

import java.util.List;
import java.util.Map;

/**
 * What an origin and its users allow.
 *
 * @param origin its URI, without credentials
 * @param ok whether every feature that was asked for is allowed, or does not apply
 * @param settings of the first primary; those that could not be read are left out
 * @param nodeAcl the rules for the user in the origin's URI, for the features asked for
 * @param clientAcl the rules that a client's user needs besides its own commands
 */
public record Diagnosis(
    String origin,
    boolean ok,
    Map<String, String> settings,
    List<Finding> features,
    List<String> notes,
    String nodeAcl,
    String clientAcl) {

  /**
   * One feature.
   *
   * @param asked whether it counts for {@code ok} and the ACLs
   * @param applies false for Cluster and Sentinel on another kind of origin
   * @param nodeLacks ACL rules, as is {@code clientLacks}
   * @param refusals what stands in the way, other than rights
   */
  public record Finding(
      String feature,
      boolean asked,
      boolean applies,
      boolean allowed,
      List<String> nodeLacks,
      List<String> clientLacks,
      List<String> refusals) {}
}
