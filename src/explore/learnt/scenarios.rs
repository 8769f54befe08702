//! Gives each feature a scenario that explores it, which no file holds.

use super::corpus::Group;
use crate::{
    explore::Guidance,
    model::{Feature, Instruction, Rule, Scenario, Step, StepKind, Suite},
    problem::Problem,
    text::Unique,
};

const TITLE: &str = "Beyond the scenarios";
const STEP: &str = "the steps above are tried in new orders, and with new values";
const RULE_TITLE: &str = "What exploring found";

/// `is_wanted` says whether a partial run plays such a scenario.
pub fn add_scenarios(
    suite: &mut Suite,
    guidance: &Guidance,
    is_wanted: impl Fn(&Feature, &Scenario) -> bool,
) {
    let (Some(corpus), Some(settings)) = (&guidance.corpus, &guidance.settings.explore) else {
        return;
    };
    for feature in &mut suite.features {
        let mut groups: Vec<&Group> = corpus.groups.iter().collect();
        groups.retain(|group| group.file == feature.file);
        groups.retain(|group| {
            let barred = group
                .background
                .iter()
                .find(|step| !guidance.may_play(step));
            suite
                .warnings
                .extend(barred.map(|step| barred_background(group, step)));
            barred.is_none()
        });
        let Some(first) = groups.first() else {
            continue;
        };

        let mut names = Names::of(feature);
        let mut line = first.last_line + 1;
        // Without a heading of their own, they would seem to belong to the last Rule.
        if !feature.rules.is_empty() {
            feature.rules.push(names.rule(line));
        }
        for group in &groups {
            line += 1;
            let instruction = Instruction::Learn {
                walks: settings.walks().div_ceil(groups.len()),
                length: settings.moves(),
                rule: group.rule,
            };
            let scenario = names.scenario(feature, group, instruction, line);
            if is_wanted(feature, &scenario) {
                feature.scenarios.push(scenario);
            } else {
                feature.left_out.push((scenario.line, scenario.title));
            }
        }
    }
}

fn barred_background(group: &Group, step: &Step) -> Problem {
    let cause = "`never` bars this step of the Background, so its scenarios are not explored";
    let help = "If that is meant, leave them out by `tags` under [explore].";
    Problem::new(cause, help).at(&group.file, step.line)
}

/// The titles and anchors that a feature's page has so far.
#[derive(Default)]
struct Names {
    titles: Unique,
    anchors: Unique,
}

impl Names {
    fn of(feature: &Feature) -> Self {
        let mut titles = vec![&feature.title];
        titles.extend(feature.rules.iter().map(|rule| &rule.title));
        titles.extend(feature.scenarios.iter().map(|scenario| &scenario.title));
        titles.extend(feature.left_out.iter().map(|(_, title)| title));

        let mut names = Self::default();
        for title in titles {
            names.title(title.clone());
            names.anchors.anchor(title);
        }
        names
    }

    fn title(&mut self, wanted: String) -> String {
        self.titles
            .claim(wanted, |title, nth| format!("{title} ({})", nth + 1))
    }

    fn rule(&mut self, line: usize) -> Rule {
        let title = self.title(RULE_TITLE.into());
        Rule {
            keyword: "Rule".into(),
            anchor: self.anchors.anchor(&title),
            title,
            prose: String::new(),
            tags: Vec::new(),
            line,
        }
    }

    fn scenario(
        &mut self,
        feature: &Feature,
        group: &Group,
        instruction: Instruction,
        line: usize,
    ) -> Scenario {
        let title = self.title(match group.rule {
            Some(rule) => format!("{TITLE} of “{}”", feature.rules[rule].title),
            None => TITLE.into(),
        });
        let mut steps = group.background.clone();
        steps.push(Step {
            line,
            instruction: Some(Box::new(instruction)),
            ..Step::new(StepKind::Then, STEP.into())
        });
        Scenario {
            keyword: "Scenario".into(),
            name: title.clone(),
            anchor: self.anchors.anchor(&title),
            title,
            prose: String::new(),
            tags: group.tags.clone().into(),
            rule: feature.rules.len().checked_sub(1),
            line,
            heading_line: line,
            steps,
        }
    }
}
