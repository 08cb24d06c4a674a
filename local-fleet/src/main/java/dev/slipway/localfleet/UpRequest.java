package dev.slipway.localfleet;

import java.util.List;
import java.util.OptionalInt;

/**
 * What a user asks of {@code up}.
 *
 * @param members how many local members; empty for as many as there are
 * @param bare whether they are API servers only
 * @param contexts of the user's kubeconfig, to join as well
 * @param pull how many local members with an agent, beside the others; empty for as many as there
 *     are
 */
public record UpRequest(
    OptionalInt members,
    boolean bare,
    List<String> contexts,
    OptionalInt pull,
    List<Guest> guests) {
  /** A local member that a Fleet document names. */
  public record Guest(String name, boolean pulls, String fleet) {}

  public UpRequest(OptionalInt members, boolean bare, List<String> contexts, OptionalInt pull) {
    this(members, bare, contexts, pull, List.of());
  }

  public UpRequest(OptionalInt members, boolean bare, List<String> contexts) {
    this(members, bare, contexts, OptionalInt.empty());
  }
}
