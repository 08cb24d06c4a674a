package dev.slipway.aws.spec;

import java.util.List;
import java.util.Map;

/**
 * Rights beyond those that the cluster itself needs.
 *
 * @param additionalPolicies a JSON list of statements for each role that has some
 * @param externalPolicies ARNs of managed policies to attach
 * @param addonsUseIrsa whether add-ons get roles of their own, in place of the control plane's
 */
public record Iam(
    boolean allowContainerRegistry,
    String permissionsBoundary,
    Map<GroupRole, String> additionalPolicies,
    Map<GroupRole, List<String>> externalPolicies,
    boolean addonsUseIrsa,
    List<ServiceAccount> serviceAccounts) {

  /**
   * A role for one of the user's service accounts.
   *
   * @param namespace may hold a {@code *}
   * @param inlinePolicy a JSON list of statements, or ""
   */
  public record ServiceAccount(
      String namespace, String name, List<String> policyArns, String inlinePolicy) {}
}
