"""Stand-ins for an engine, by which to test the document formats."""

from dragoman.formats.documents.base import Job, Rendering
from dragoman.text.markup import Tag


def same(content):
    return content


def shouted(content):
    return [
        part.upper()
        if isinstance(part, str)
        else part
        if part.kept
        else Tag(part.code, shouted(part.content))
        for part in content
    ]


def job(change=same, source="en", target="de", retarget=False):
    return Job(source, target, lambda passages: [Rendering(change(p.content)) for p in passages], retarget)
