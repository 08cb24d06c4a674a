package dev.slipway.fleet.why;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.fleet.api.work.Health;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The answer to {@code fleet why}. Its JSON form is part of the command-line contract.
 *
 * @param claimedBy the policy that holds the template, or ""
 * @param binding the binding's name, or ""
 * @param notes what else bears on it, a sentence each
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Explanation(
    String subject,
    String summary,
    String claimedBy,
    String binding,
    List<PolicyVerdict> policies,
    List<ClusterVerdict> clusters,
    List<String> notes) {

  public record PolicyVerdict(
      String kind,
      String namespace,
      String name,
      @JsonInclude(JsonInclude.Include.ALWAYS) boolean chosen,
      String reason) {}

  /**
   * One cluster, taken or dropped.
   *
   * @param replicas its share, for a kind that has replicas
   * @param overrides the override policies that apply there, in order
   * @param member what the member last said, if it was asked
   */
  public record ClusterVerdict(
      String name,
      @JsonInclude(JsonInclude.Include.ALWAYS) boolean taken,
      @Nullable Integer replicas,
      String reason,
      @JsonInclude(JsonInclude.Include.ALWAYS) List<String> overrides,
      @Nullable MemberReport member) {}

  public record MemberReport(
      @JsonInclude(JsonInclude.Include.ALWAYS) boolean applied,
      Health health,
      @JsonInclude(JsonInclude.Include.ALWAYS) String message,
      @Nullable ObjectNode status) {}
}
