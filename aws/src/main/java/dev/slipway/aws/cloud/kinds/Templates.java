package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import dev.slipway.core.text.Sha256;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.ec2.model.LaunchTemplate;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Tag;

/** Launch templates. Each revision of a group is a template of its own, named by its hash. */
public final class Templates extends Ec2Kind<Templates.State> {
  public static final Templates KIND = new Templates();

  /** The only version that each has. */
  public static final String VERSION = "1";

  /** The tag of an instance that has the hash of its user data. */
  public static final String BOOT_TAG = "slipway.dev/boot";

  /** The output that says when it was made. */
  public static final String CREATED = "created";

  private static final String REVISION = "revision";
  private static final int HASH_LENGTH = 12;

  /**
   * One revision.
   *
   * @param settings the data, flat
   */
  public record State(
      String name, Map<String, String> settings, @Unshown RequestLaunchTemplateData data) {

    public static State of(UnaryOperator<String> name, RequestLaunchTemplateData data) {
      Map<String, String> settings = flat(data);
      return new State(name.apply(hash(settings.toString())), settings, data);
    }

    public String image() {
      return settings.getOrDefault("ImageId", "");
    }

    public String type() {
      return settings.getOrDefault("InstanceType", "");
    }

    /** The hash of its user data. */
    public String boot() {
      return settings.getOrDefault("UserData", hash(""));
    }
  }

  private Templates() {
    super("launch template", Set.of(), Trait.REVISED);
  }

  public static String hash(String text) {
    return Sha256.of(text).substring(0, HASH_LENGTH);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    List<LaunchTemplate> templates =
        survey
            .aws()
            .ec2()
            .describeLaunchTemplatesPaginator(it -> it.filters(owned(survey.names())))
            .launchTemplates()
            .stream()
            .filter(it -> survey.asksFor(key(tags(it.tags()).getOrDefault(Mark.NAME, ""))))
            .toList();
    List<String> used = survey.ours(Groups.KIND).stream().map(it -> it.state().template()).toList();
    return Survey.each(
        templates, it -> found(survey, it).inUse(used.contains(it.launchTemplateId())));
  }

  private Found<State> found(Survey survey, LaunchTemplate template) {
    Map<String, String> settings = new TreeMap<>();
    survey
        .aws()
        .ec2()
        .describeLaunchTemplateVersionsPaginator(
            it -> it.launchTemplateId(template.launchTemplateId()).versions(VERSION))
        .launchTemplateVersions()
        .forEach(it -> settings.putAll(flat(it.launchTemplateData())));
    State state =
        new State(
            template.launchTemplateName(), settings, RequestLaunchTemplateData.builder().build());
    return Found.tagged(this, template.launchTemplateId(), state, tags(template.tags()))
        .with(CREATED, template.createTime().toString());
  }

  /** The name says it all. The settings only explain a difference. */
  @Override
  public State lenient(State wanted, State found) {
    return wanted.name().equals(found.name()) ? found : wanted;
  }

  @Override
  public Optional<Difference> told(Difference difference) {
    return difference.entry().isEmpty()
        ? Optional.of(difference)
            .filter(it -> it.before() != null)
            .map(
                it ->
                    it.told(
                        REVISION,
                        name ->
                            name.substring(name.lastIndexOf('-') + 1).replace("*", Known.LATER)))
        : TemplateWords.of(difference);
  }

  /** Whether this line of a plan is about more than how instances boot. */
  public static boolean isBesideBoot(String detail) {
    return !detail.matches(". (%s|%s): .*".formatted(REVISION, TemplateWords.USER_DATA));
  }

  @Override
  public String create(Account account, Order<State> order) {
    State state = order.state();

    return account
        .aws()
        .ec2()
        .createLaunchTemplate(
            it ->
                it.launchTemplateName(state.name())
                    .launchTemplateData(state.data())
                    .tagSpecifications(tagged(ResourceType.LAUNCH_TEMPLATE, order)))
        .launchTemplate()
        .launchTemplateId();
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteLaunchTemplate(it -> it.launchTemplateId(found.id()));
  }

  /**
   * The SDK has one type for the data that is sent and one for what comes back, with like names.
   */
  private static Map<String, String> flat(SdkPojo data) {
    Map<String, String> flat = new TreeMap<>();
    flatten("", data, flat);
    flat.computeIfPresent("UserData", (_, text) -> text.equals(Known.LATER) ? text : hash(text));
    flat.keySet().removeIf(path -> path.endsWith("Tags." + BOOT_TAG));
    return flat;
  }

  private static void flatten(String path, @Nullable Object value, Map<String, String> flat) {
    switch (value) {
      case null -> {}
      case SdkPojo pojo ->
          pojo.sdkFields()
              .forEach(
                  it ->
                      flatten(
                          (path.isEmpty() ? "" : path + ".") + it.memberName(),
                          it.getValueOrDefault(pojo),
                          flat));
      case List<?> items -> {
        for (int i = 0; i < items.size(); i++) {
          if (items.get(i) instanceof Tag tag) {
            flat.put(path + "." + tag.key(), Unset.text(tag.value()));
          } else {
            flatten(path + "[" + i + "]", items.get(i), flat);
          }
        }
      }
      default -> flat.put(path, value.toString());
    }
  }
}
