//! Follows a page's links to the files and headings of the project.

use super::page::Page;

pub fn faults(page: &Page) -> Vec<String> {
    let mut faults = Vec::new();
    for (number, line) in &page.prose {
        let outside_code: String = line.split('`').step_by(2).collect();
        let targets = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://") && !resolves(page, target)) {
            faults.push(page.fault(*number, &format!("nothing is at {target}")));
        }
    }
    faults
}

fn resolves(page: &Page, target: &str) -> bool {
    let (file, heading) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    let has_heading = || Page::read(&path).prose.iter().any(|(_, line)| anchor(line) == heading);
    path.exists() && (heading.is_empty() || has_heading())
}

/// What a link calls this line, if it is a heading.
fn anchor(line: &str) -> String {
    let title = line.strip_prefix('#').unwrap_or_default().trim_start_matches('#').trim();
    let kept = title.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
