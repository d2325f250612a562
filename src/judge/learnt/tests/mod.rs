mod answers;
mod course;
mod properties;
mod rules;
