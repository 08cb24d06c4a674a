package dev.slipway.doctor.rules.traffic;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Complaints;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Setting;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds, in logs and settings, what each container fails to reach. */
final class FailedCalls {
  private static final int MOST_PER_CONTAINER = 12;
  private static final int DNS_PORT = 53;
  private static final Pattern HOLDS_HOST =
      Pattern.compile("(?i)(?:host(?:name)?|addr(?:ess)?|server|endpoint|url|upstream|service)s?$");
  private static final Pattern NOT_A_TARGET = Pattern.compile("(?i)proxy$|listen|bind|advertise");
  private static final Pattern LOOKED_UP =
      Pattern.compile(
          "(?i)(?:lookup|bad address|resolve(?: host(?:name)?)?|enotfound|unknownhostexception|host name|in upstream)"
              + "[ :'\"\\\\]{1,4}+([a-z0-9][a-z0-9.-]*+)(?=['\"\\\\:]| on | \\(|$)");

  private record Configured(Address address, String place) {}

  private record Template(Ref owner, String container) {}

  private final Cluster cluster;
  private final Directory directory;
  private final Map<Template, List<Configured>> settings = new HashMap<>();
  private final List<FailedCall> all = new ArrayList<>();

  private FailedCalls(Cluster cluster) {
    this.cluster = cluster;
    directory = Directory.of(cluster);
    Map<Ref, Pod> pods = new TreeMap<>();
    Stream.concat(cluster.pods().ailing().stream(), Complaints.speakers(cluster).stream())
        .forEach(pod -> pods.put(pod.ref(), pod));
    pods.values().forEach(pod -> pod.containers().forEach(it -> all.addAll(callsOf(it))));
  }

  static List<FailedCall> in(Cluster cluster) {
    return cluster.derived(FailedCalls.class, FailedCalls::new).all;
  }

  private List<FailedCall> callsOf(Container container) {
    List<String> lines = Complaints.of(cluster, container, line -> Failure.of(line).isPresent());
    if (lines.isEmpty() && !waits(container)) {
      return List.of();
    }
    Failure failure =
        lines.stream()
            .limit(3)
            .flatMap(line -> Failure.of(line).stream())
            .min(Comparator.naturalOrder())
            .orElse(Failure.UNCLEAR);
    List<Configured> configured = configured(container);
    Map<String, FailedCall> calls = new LinkedHashMap<>();
    for (String line : lines) {
      Failure kind = Failure.of(line).filter(it -> it != Failure.UNCLEAR).orElse(failure);
      for (Address address : named(container, line, configured)) {
        Configured full = completed(container, address, configured);
        calls.putIfAbsent(full.address().host(), call(container, full, kind, line, true));
      }
    }
    if (calls.isEmpty()) {
      String line = lines.isEmpty() ? "" : lines.getFirst();
      configured.stream()
          .filter(it -> !line.contains("://") && !it.address().isLoopback())
          .forEach(
              it ->
                  calls.putIfAbsent(
                      it.address().host(), call(container, it, failure, line, false)));
    }
    return calls.values().stream().limit(MOST_PER_CONTAINER).toList();
  }

  /** Whether, though it makes no complaint, it may be held up by something that it calls. */
  private boolean waits(Container container) {
    if (!Complaints.suffers(cluster, container)) {
      return false;
    }
    return container
        .crash(cluster.now())
        .map(exit -> exit.code() == 1 && isSilent(container))
        .orElseGet(
            () -> container.init() || container.spec().at("/readinessProbe/exec").isObject());
  }

  /** A shell prints "Terminated" when `timeout` ends a call that hangs. */
  private boolean isSilent(Container container) {
    return cluster.log(container).stream().allMatch(line -> line.text().equals("Terminated"));
  }

  private FailedCall call(
      Container container, Configured target, Failure failure, String line, boolean named) {
    return new FailedCall(
        container,
        cluster.topOwner(container.pod().object()),
        target.address(),
        directory.service(target.address(), container.pod().namespace()),
        target.place(),
        failure,
        line,
        named);
  }

  /** Plain words count only if the line has no outright address. */
  private List<Address> named(Container container, String line, List<Configured> configured) {
    Pod pod = container.pod();
    Set<String> hosts = new HashSet<>();
    configured.forEach(it -> hosts.add(it.address().host()));
    LOOKED_UP.matcher(line).results().forEach(it -> hosts.add(it.group(1)));
    List<Address> candidates =
        Address.in(line).stream()
            .filter(it -> it.port() != DNS_PORT && !it.host().equals(Directory.ipOf(pod)))
            .toList();
    List<Address> outright =
        candidates.stream()
            .filter(it -> it.isExplicit() || it.isLoopback() || hosts.contains(it.host()))
            .toList();
    return outright.isEmpty()
        ? candidates.stream().filter(it -> isOtherService(it, pod)).toList()
        : outright;
  }

  private boolean isOtherService(Address address, Pod pod) {
    return directory
        .service(address, pod.namespace())
        .filter(service -> address.host().contains(".") || !Directory.selects(service, pod))
        .isPresent();
  }

  /** A log often has only the host or the IP address of what a setting spells out. */
  private Configured completed(Container container, Address address, List<Configured> configured) {
    String namespace = container.pod().namespace();
    Optional<KubeObject> service = directory.service(address, namespace);
    return configured.stream()
        .filter(
            it ->
                it.address().host().equals(address.host())
                    || (service.isPresent()
                        && (address.isIp() || address.labels().size() == 1)
                        && directory.service(it.address(), namespace).equals(service)))
        .filter(
            it ->
                address.dialled() == 0
                    || Set.copyOf(List.of(0, address.dialled())).contains(it.address().dialled()))
        .max(Comparator.comparing(it -> it.address().dialled() != 0))
        .map(
            it ->
                it.address().dialled() == 0
                    ? new Configured(it.address().withPort(address.dialled()), it.place())
                    : it)
        .orElseGet(() -> new Configured(address, ""));
  }

  private List<Configured> configured(Container container) {
    Pod pod = container.pod();
    return settings.computeIfAbsent(
        new Template(cluster.owner(pod.object()).orElseGet(pod::ref), container.name()),
        _ -> {
          List<Setting> own = Setting.of(cluster, container);
          return own.stream()
              .filter(setting -> !NOT_A_TARGET.matcher(setting.name()).find())
              .flatMap(setting -> addresses(setting, own, pod))
              .toList();
        });
  }

  private Stream<Configured> addresses(Setting setting, List<Setting> others, Pod pod) {
    List<Address> found = Address.in(setting.value());
    boolean isHost = found.size() == 1 && HOLDS_HOST.matcher(setting.name()).find();
    return found.stream()
        .filter(
            it ->
                isHost
                    || it.isExplicit()
                    || (it.port() != 0
                        && setting.value().contains(it.host() + ":" + it.port())
                        && Character.isLetter(it.host().charAt(0)))
                    || ((it.port() != 0 || found.size() == 1 || setting.name().isEmpty())
                        && isOtherService(it, pod)))
        .map(it -> isHost && it.dialled() == 0 ? it.withPort(portBeside(setting, others)) : it)
        .map(it -> new Configured(it, setting.place()));
  }

  /** DB_PORT goes with DB_HOST. */
  private static int portBeside(Setting host, List<Setting> others) {
    String name = HOLDS_HOST.matcher(host.name()).replaceFirst("port");
    return others.stream()
        .filter(it -> it.name().equalsIgnoreCase(name) && it.value().matches("\\d{1,5}"))
        .mapToInt(it -> Integer.parseInt(it.value()))
        .findFirst()
        .orElse(0);
  }
}
