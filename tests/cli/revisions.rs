//! `diff` compares with what the project had at the base, wherever its pages are kept.

use crate::{
    leniency::commit_all,
    project::{Project, ROLL},
    pull_requests::git,
};

const THE_CHANGE: &str = "Chet ends on place 5; was place 4";

fn approve_a_change(project: &Project) {
    project.edit("features/game/a.feature", "4", "5");
    project.run("approve").exits(0);
}

/// A project whose `folder` is a submodule. Its pages have changed, in a commit of each repository.
fn changed_in_submodule(folder: &str) -> Project {
    let project = Project::approved(&[("game/a.feature", ROLL)]);
    git(&project, &format!("-C {folder} init -q"));
    git(&project, &format!("-C {folder} add -A"));
    git(&project, &format!("-C {folder} commit -qm first"));
    commit_all(&project);
    git(&project, "tag base");

    approve_a_change(&project);
    git(&project, &format!("-C {folder} commit -qam second"));
    // A tag of the same name in the submodule must not be taken for the project's.
    git(&project, &format!("-C {folder} tag base"));
    commit_all(&project);
    project
}

#[test]
fn pages_in_a_submodule_are_compared_with_the_commit_that_the_base_names() {
    for folder in ["docs", "docs/rules", "docs/rules/game"] {
        let project = changed_in_submodule(folder);
        project.run("diff --base base").exits(0).says(THE_CHANGE);
        project.run("diff --base HEAD").exits(0).says("No changes");
    }
}

#[test]
fn a_submodule_that_lacks_the_pages_of_the_base_is_named() {
    let project = changed_in_submodule("docs/rules");
    git(&project, "clone -q --no-local --depth 1 docs/rules shallow");
    project.remove("docs/rules");
    std::fs::create_dir(project.path("docs/rules")).unwrap();
    project
        .run("diff --base base")
        .exits(2)
        .says("docs/rules: the base has a git submodule here, which is not checked out");

    project.remove("docs/rules");
    std::fs::rename(project.path("shallow"), project.path("docs/rules")).unwrap();
    project
        .run("diff --base base")
        .exits(2)
        .says("this git submodule lacks commit");
}

#[test]
fn a_change_is_told_though_the_approved_folder_moves_with_it() {
    let project = Project::approved(&[("game/a.feature", ROLL)]);
    commit_all(&project);
    project.write("rulebook.toml", "approved = 'rules'");
    project.remove("docs");
    approve_a_change(&project);
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("`approved` is \"rules\"; was \"docs/rules\"")
        .says(THE_CHANGE);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_as_the_base_had_it() {
    let project = Project::with(&[("game/a.feature", ROLL)]);
    let link = |target: &str, path: &str| {
        _ = std::fs::remove_file(project.path(path));
        std::os::unix::fs::symlink(target, project.path(path)).unwrap();
    };
    project.run("approve --approved docs/four").exits(0);
    project.edit("features/game/a.feature", "4", "5");
    project.run("approve --approved docs/five").exits(0);
    project.write("strict.toml", "whole = true");
    project.write("lenient.toml", "");
    link("../docs/four", "docs/rules");
    link("strict.toml", "rulebook.toml");
    commit_all(&project);
    project.run("diff --base HEAD").exits(0).says("No changes");

    link("five", "docs/rules");
    link("lenient.toml", "rulebook.toml");
    project
        .run("diff --base HEAD")
        .exits(0)
        .says("`whole` is false; was true")
        .says(THE_CHANGE);

    link("../four/game/a.md", "docs/five/linked.md");
    project
        .run("diff --base HEAD")
        .says("leaves out 1 page behind a symlink");
}
