"""Interpolated modified Kneser-Ney, straight from its definition."""

from collections import Counter

UNKNOWN, BEGIN, END = 0, 1, 2


class NaiveKneserNey:
    def __init__(self, sentences, order, thresholds=(0,), allowed=None):
        self.order = order
        raw = Counter()
        for sentence in sentences:
            words = (BEGIN, *sentence, END)
            for n in range(1, order + 1):
                raw.update(words[at : at + n] for at in range(len(words) - n + 1))
        del raw[BEGIN,]
        preceded = Counter(ngram[1:] for ngram in raw)
        self.counts = {g: c if len(g) == order or g[0] == BEGIN else preceded[g] for g, c in raw.items()}
        frequent = {g for g, count in raw.items() if count > thresholds[: len(g)][-1]}
        self.kept = {g for g in frequent if allowed is None or set(g) <= {BEGIN, END, *allowed}} | {(END,)}
        self.words = {g[0] for g in self.kept if len(g) == 1} | {UNKNOWN}
        self.discounts = {n: self._discounts(n) for n in range(1, order + 1)}

    def _discounts(self, n):
        t = Counter(count for ngram, count in self.counts.items() if len(ngram) == n)
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            found = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def probability(self, history, word):
        history = tuple(history)[max(len(history) - self.order + 1, 0) :]
        word = word if word in self.words else UNKNOWN
        lower = self.probability(history[1:], word) if history else 1 / len(self.words)
        followers = {g[-1]: count for g, count in self.counts.items() if g[:-1] == history}
        if not followers:
            return lower
        discount = self.discounts[len(history) + 1]
        own = {w: c - discount[min(c, 3)] for w, c in followers.items() if (*history, w) in self.kept}
        total = sum(followers.values())
        return (own.get(word, 0) + (total - sum(own.values())) * lower) / total
