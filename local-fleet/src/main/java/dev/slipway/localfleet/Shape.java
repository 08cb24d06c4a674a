package dev.slipway.localfleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.Format;
import dev.slipway.core.text.Prose;
import dev.slipway.local.Binaries;
import dev.slipway.local.Component;
import dev.slipway.local.Ports;
import dev.slipway.localfleet.program.Programs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntSupplier;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a local fleet consists of, and where it listens. It is stored, so that {@code up} resumes
 * the same fleet.
 *
 * @param binaries the folder that it last ran from
 * @param gateway the port of the aggregated API
 */
record Shape(String binaries, boolean bare, Ports hub, int gateway, List<Member> members) {
  static final Format<Shape> FORMAT = Format.of("local-fleet", Shape.class);

  private static final int DEFAULT_MEMBERS = 3;

  /** Begins the name of a member that has an agent. */
  private static final String PULL = "pull";

  /**
   * A local member.
   *
   * @param joinedAt its URL when it was last joined, or "" before that. The hub cannot tell a
   *     member that was never joined from one that the user has unjoined.
   * @param fleet the Fleet document that it was made for, or ""
   * @param agent whether that document gives it one
   */
  record Member(String name, Ports ports, String joinedAt, String fleet, boolean agent) {
    boolean pulls() {
      return fleet.isEmpty() ? name.startsWith(PULL) : agent;
    }

    Member at(Ports others, String url) {
      return new Member(name, others, url, fleet, agent);
    }
  }

  /** A fleet that has not run yet. It has no members until it is {@link #grownBy} a request. */
  static Shape first(UpRequest request, IntSupplier ports) {
    Shape hub = new Shape("", false, two(ports), ports.getAsInt(), List.of());
    boolean unsaid =
        request.members().isEmpty()
            && request.contexts().isEmpty()
            && request.pull().isEmpty()
            && request.guests().isEmpty();
    return hub.grownBy(
        unsaid
            ? new UpRequest(OptionalInt.of(DEFAULT_MEMBERS), request.bare(), List.of())
            : request,
        ports);
  }

  /**
   * With the members that the request adds. What it leaves unsaid stays as it is.
   *
   * @throws Failure if the request would take something away
   */
  Shape grownBy(UpRequest request, IntSupplier ports) {
    int pulling = (int) members.stream().filter(it -> it.fleet.isEmpty() && it.pulls()).count();
    int pushed = (int) members.stream().filter(it -> it.fleet.isEmpty() && !it.pulls()).count();
    List<Finding> conflicts = new ArrayList<>();
    if (request.members().orElse(pushed) < pushed) {
      conflicts.add(
          conflict(
              "--members",
              "The local fleet has %d members, and `up` never removes one.".formatted(pushed)));
    }
    if (request.pull().orElse(pulling) < pulling) {
      conflicts.add(
          conflict(
              "--pull",
              "The local fleet has %s, and `up` never removes one."
                  .formatted(Prose.count(pulling, "pull member"))));
    }
    if (request.bare() && !bare && !members.isEmpty()) {
      conflicts.add(conflict("--bare", "The local fleet's members were made with nodes."));
    }
    if (!conflicts.isEmpty()) {
      throw new Failure(conflicts);
    }
    Map<String, Member> grown = new LinkedHashMap<>();
    members.forEach(member -> grown.put(member.name, member));
    Stream.concat(numbered("member", request.members()), numbered(PULL, request.pull()))
        .forEach(
            name -> grown.computeIfAbsent(name, _ -> new Member(name, two(ports), "", "", false)));
    request
        .guests()
        .forEach(guest -> grown.compute(guest.name(), (_, was) -> seated(guest, was, ports)));
    return new Shape(binaries, bare || request.bare(), hub, gateway, List.copyOf(grown.values()));
  }

  private static Stream<String> numbered(String stem, OptionalInt count) {
    return IntStream.rangeClosed(1, count.orElse(0)).mapToObj(i -> stem + i);
  }

  /** One that was made for another stays as it is. */
  private static Member seated(UpRequest.Guest guest, @Nullable Member was, IntSupplier ports) {
    if (was == null) {
      return new Member(guest.name(), two(ports), "", guest.fleet(), guest.pulls());
    }
    return was.fleet.equals(guest.fleet())
        ? new Member(was.name, was.ports, was.joinedAt, was.fleet, guest.pulls())
        : was;
  }

  Shape without(Set<String> names) {
    return new Shape(
        binaries,
        bare,
        hub,
        gateway,
        members.stream().filter(it -> !names.contains(it.name)).toList());
  }

  /** With each port as the function gives it, from the name of its process and its number. */
  Shape withPorts(ToIntBiFunction<String, Integer> port) {
    BiFunction<String, Ports, Ports> both =
        (plane, old) ->
            new Ports(
                port.applyAsInt(Component.ETCD.in(plane), old.etcd()),
                port.applyAsInt(Component.APISERVER.in(plane), old.apiserver()));
    return new Shape(
        binaries,
        bare,
        both.apply(FleetFolder.HUB, hub),
        port.applyAsInt(Programs.HUB_CONTROLLERS, gateway),
        members.stream().map(it -> it.at(both.apply(it.name, it.ports), it.joinedAt)).toList());
  }

  Shape withBinaries(Binaries used) {
    return new Shape(used.folder().toString(), bare, hub, gateway, members);
  }

  Shape withJoined(String name, String url) {
    List<Member> updated =
        members.stream().map(it -> it.name.equals(name) ? it.at(it.ports, url) : it).toList();
    return new Shape(binaries, bare, hub, gateway, updated);
  }

  boolean uses(int port) {
    return port == gateway
        || Stream.concat(Stream.of(hub), members.stream().map(Member::ports))
            .anyMatch(ports -> port == ports.etcd() || port == ports.apiserver());
  }

  boolean simulated() {
    return !bare && !members.isEmpty();
  }

  private static Ports two(IntSupplier ports) {
    return new Ports(ports.getAsInt(), ports.getAsInt());
  }

  private static Finding conflict(String flag, String message) {
    return Finding.error(
        "fleet-shape-differs",
        flag,
        message,
        "Leave out %s to resume it as it is, or delete it with `slipway down --purge`."
            .formatted(flag));
  }
}
