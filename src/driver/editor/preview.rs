//! Tells what a save would change, and writes nothing.

use serde::Serialize;
use similar::{Algorithm, ChangeTag};

use super::{
    Editor, Request, consequences::Consequences, proposal::Proposal, remarks::Remark, save::Answer,
    trial::Verdict,
};
use crate::{decode, model::Feature, problem::Result, text::counted};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

#[derive(Serialize)]
pub struct Preview {
    /// The file that would be written, as errors name it.
    file: String,
    created: bool,
    /// Each is a run of lines that change, with some around them.
    passages: Vec<Vec<ShownLine>>,
    /// Whether the scenario would be tagged `@pending`.
    pending: bool,
    /// What its author should know before saving it.
    cautions: Vec<String>,
    remarks: Vec<Remark>,
    #[serde(flatten)]
    consequences: Consequences,
}

/// The browser gets it as `[sign, text]`. The sign is `+`, `-` or a space.
#[derive(Serialize)]
struct ShownLine(char, String);

impl Editor {
    pub fn preview(&self, request: &Request) -> Result<Answer<Preview>> {
        let state = self.state.for_a_request();
        let edited = self.read_file(&state, request)?;
        if edited.is_outdated_for(request) {
            return Ok(Answer::outdated());
        }

        let mut proposal = self.propose(&state, &edited, request)?;
        let consequences = self.consequences(&state, &edited, &mut proposal)?;
        let mut old_bytes = edited.file.bytes();
        if proposal.is_new_file {
            old_bytes = &[];
        }
        let mut cautions = cautions_on_trial(&proposal);
        cautions.extend(caution_on_others_pending(&edited.file.feature, &proposal));
        Ok(Answer::Done(Preview {
            file: proposal.new.file.feature.file.clone(),
            created: proposal.is_new_file,
            passages: passages(old_bytes, proposal.new.file.bytes()),
            pending: proposal.adds_pending_tag,
            cautions,
            remarks: proposal.trial.map(|it| it.remarks).unwrap_or_default(),
            consequences,
        }))
    }
}

fn cautions_on_trial(proposal: &Proposal) -> Vec<String> {
    let mut cautions = Vec::new();
    let Some(trial) = &proposal.trial else {
        return cautions;
    };
    if proposal.adds_pending_tag {
        if trial.has_undefined_step {
            cautions.push("One of its steps is not known. Is that a typing mistake?".into());
        }
        let caution = "It fails, so it would be saved as pending. The books would list it as \
            agreed, but not built yet.";
        cautions.push(caution.into());
    } else if trial.verdict == Verdict::Failed
        || (trial.verdict != Verdict::Passed && proposal.types_a_scenario())
    {
        cautions.push(trial.summary.into());
    }
    cautions
}

/// A tag on an Outline, a Rule or a feature stops more scenarios than the one that was typed.
fn caution_on_others_pending(old: &Feature, proposal: &Proposal) -> Option<String> {
    if proposal.is_new_file {
        return None;
    }
    let more = pending_count(&proposal.new.file.feature).saturating_sub(pending_count(old));
    let expected = usize::from(proposal.types_a_scenario());
    let more_in_words = counted(more, "more scenario");
    (more > expected).then(|| format!("{more_in_words} would be pending, and so would not be run."))
}

fn pending_count(feature: &Feature) -> usize {
    feature
        .scenarios
        .iter()
        .filter(|it| it.is_pending())
        .count()
}

fn passages(old: &[u8], new: &[u8]) -> Vec<Vec<ShownLine>> {
    let old = decode::saved_file(old).text;
    let new = decode::saved_file(new).text;
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines);

    let mut passages = Vec::new();
    for group in similar::group_diff_ops(operations, CONTEXT) {
        let mut passage = Vec::new();
        for operation in group {
            for change in operation.iter_changes(&old_lines, &new_lines) {
                let sign = match change.tag() {
                    ChangeTag::Equal => ' ',
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                };
                passage.push(ShownLine(sign, change.value().to_owned()));
            }
        }
        passages.push(passage);
    }
    passages
}
