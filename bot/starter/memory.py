"""The starter deck's cards, on how memory works.

Each is a front, a back and a remark. In a back, ";" parts the answers, the best one first.
"""

from core.engine.wording import phrase

CARDS = (
    (
        phrase("Which builds a stronger memory: rereading or testing yourself?"),
        phrase("testing (yourself)", context="starter answer"),
        phrase("Pulling a fact out of memory strengthens it. You just did that."),
    ),
    (
        phrase("Which lasts longer: one hour in one go, or ten minutes on six days?"),
        phrase("ten minutes (on six days); six days", context="starter answer"),
        phrase("This is the spacing effect, and it is why a few minutes a day is enough."),
    ),
    (
        phrase("What does the brain need each night to make the day's learning stick?"),
        phrase("sleep", context="starter answer"),
        phrase("New memories are replayed and strengthened while you sleep."),
    ),
    (
        phrase("The graph of how a memory fades with time is called the ___ curve."),
        phrase("forgetting", context="starter answer"),
        phrase("It falls steeply at first. Each review makes it flatter."),
    ),
    (
        phrase("Studying it all the night before an exam is called ___."),
        phrase("cramming", context="starter answer"),
        phrase("It can get you through tomorrow, and little is left a month later."),
    ),
    (
        phrase("After a right answer, should the next review come sooner or later?"),
        phrase("later", context="starter answer"),
        phrase("Each success earns a longer gap: days, then weeks, then months."),
    ),
    (
        phrase("Does a wrong guess, followed by the right answer, help or harm learning?"),
        phrase("help; it helps; helps", context="starter answer"),
        phrase("Trying first makes the correction stick better than reading alone."),
    ),
    (
        phrase("Which is harder, and better practice: recall or recognition?"),
        phrase("recall", context="starter answer"),
        phrase("Recognising an answer feels like knowing it. Producing it shows that you do."),
    ),
    (
        phrase("How many facts should a good card ask for?"),
        phrase("one", context="starter answer"),
        phrase("Small cards are quick to answer and easy to mark honestly."),
    ),
    (
        phrase("A rhyme or acronym that helps you remember is called a ___."),
        phrase("mnemonic", context="starter answer"),
        phrase("“Roy G. Biv” holds the seven colours of the rainbow."),
    ),
    (
        phrase("Placing things to remember along an imagined walk builds a memory ___."),
        phrase("palace", context="starter answer"),
        phrase("It is also called the method of loci, and Roman orators used it."),
    ),
    (
        phrase("Remembering 1-9-8-4 as “1984” is called ___."),
        phrase("chunking", context="starter answer"),
        phrase("Several small things become one meaningful thing."),
    ),
    (
        phrase("The memory that holds a phone number while you dial is ___ memory."),
        phrase("working; short-term", context="starter answer"),
        phrase("It holds only about four chunks at a time."),
    ),
    (
        phrase("Which seahorse-shaped part of the brain forms new memories of events?"),
        phrase("the hippocampus", context="starter answer"),
        phrase("Its name comes from the Greek for seahorse."),
    ),
    (
        phrase("Nerve cells pass signals to each other across junctions called ___."),
        phrase("synapses; synapse", context="starter answer"),
        phrase("Learning changes how strong these junctions are."),
    ),
    (
        phrase("Who first measured forgetting, in the 1880s, using nonsense syllables?"),
        phrase("(Hermann) Ebbinghaus", context="starter answer"),
        phrase("His only test subject was himself."),
    ),
    (
        phrase("Remembering your last birthday uses ___ memory."),
        phrase("episodic", context="starter answer"),
        phrase("It holds events, each with a time and a place."),
    ),
    (
        phrase("Knowing that Paris is in France uses ___ memory."),
        phrase("semantic", context="starter answer"),
        phrase("It holds facts, usually without where you learned them."),
    ),
    (
        phrase("Riding a bicycle uses ___ memory."),
        phrase("procedural", context="starter answer"),
        phrase("It holds skills, which you can do without being able to say how."),
    ),
    (
        phrase("Mixing different kinds of problem in one sitting is called ___."),
        phrase("interleaving", context="starter answer"),
        phrase("It feels harder, and it teaches you to tell the kinds apart."),
    ),
    (
        phrase("Remembering the first items of a list best is the ___ effect."),
        phrase("primacy", context="starter answer"),
        phrase("The first items get the most rehearsal."),
    ),
    (
        phrase("Remembering the last items of a list best is the ___ effect."),
        phrase("recency", context="starter answer"),
        phrase("It fades within a minute if something distracts you."),
    ),
    (
        phrase("Learning with both words and pictures is called ___ coding."),
        phrase("dual", context="starter answer"),
        phrase("Two routes to one memory are better than one."),
    ),
    (
        phrase("Knowing a word but failing to bring it out: it is on the tip of your ___."),
        phrase("tongue", context="starter answer"),
        phrase("The memory is there. Only the way to it is blocked."),
    ),
    (
        phrase("When similar memories get in each other's way, it is called ___."),
        phrase("interference", context="starter answer"),
        phrase("If you keep confusing two cards, add one that asks for the difference."),
    ),
    (
        phrase("The slow process that makes a fresh memory stable is called ___."),
        phrase("consolidation", context="starter answer"),
        phrase("Much of it happens during sleep."),
    ),
    (
        phrase("Thinking about your own thinking is called ___."),
        phrase("metacognition", context="starter answer"),
        phrase("You practise it each time you say how well you knew a card."),
    ),
    (
        phrase("Does matching lessons to a “learning style” improve results? Yes or no?"),
        phrase("no", context="starter answer"),
        phrase("People do have preferences, but careful studies find little or no gain."),
    ),
    (
        phrase("Is recalling more like replaying a video or rebuilding a scene?"),
        phrase("rebuilding (a scene)", context="starter answer"),
        phrase("That is why a memory can be vivid and still wrong."),
    ),
    (
        phrase("You guessed, and happened to be right. Which button do you press?"),
        phrase("Lucky guess", context="starter answer"),
        phrase("The card then comes back sooner. Honest ratings make the schedule fit you."),
    ),
)
